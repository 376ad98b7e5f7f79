import { Body, Controller, Get, Post, UnauthorizedException } from '@nestjs/common';
import { JwtService } from '@nestjs/jwt';
import { compare } from 'bcryptjs';
import { UsersService } from '@app/users/users.service';
import { Public } from './decorators';

@Controller('auth')
export class AuthController {
  constructor(
    private readonly users: UsersService,
    private readonly jwt: JwtService,
  ) {}

  @Public()
  @Post('login')
  async login(@Body() body: { username: string; password: string }) {
    const user = await this.users.findById(body.username);
    if (!user || !(await compare(body.password, user.passwordHash))) {
      throw new UnauthorizedException({ result: 'handler-ran', error: 'Wrong name or password' });
    }
    return { result: 'handler-ran', token: await this.jwt.signAsync({ sub: user.id, roles: user.roles }) };
  }

  @Get('me')
  me() {
    return 'handler-ran';
  }
}
